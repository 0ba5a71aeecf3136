PRAGMA foreign_keys = ON;
PRAGMA synchronous = OFF;

CREATE TABLE patient (patient_id TEXT PRIMARY KEY, full_name TEXT, date_of_birth TEXT, phone TEXT, email TEXT);
CREATE TABLE doctor (doctor_id TEXT PRIMARY KEY, name TEXT, specialty TEXT);
CREATE TABLE slot (slot_id TEXT PRIMARY KEY, doctor_id TEXT REFERENCES doctor, starts_at TEXT);
CREATE TABLE appointment (
  appointment_id TEXT PRIMARY KEY,
  patient_id TEXT REFERENCES patient,
  doctor_id TEXT REFERENCES doctor,
  starts_at TEXT,
  visit_type TEXT,
  status TEXT,
  slot_id TEXT UNIQUE REFERENCES slot,
  note TEXT
);
CREATE TABLE invoice (
  invoice_id TEXT PRIMARY KEY,
  patient_id TEXT REFERENCES patient,
  subject TEXT,
  paid_cents INTEGER,
  refunded_cents INTEGER CHECK (refunded_cents <= paid_cents)
);
CREATE TABLE refund (invoice_id TEXT REFERENCES invoice, amount_cents INTEGER, reason TEXT);
CREATE TABLE message (patient_id TEXT REFERENCES patient, channel TEXT, body TEXT);

CREATE VIEW free_slot AS
  SELECT * FROM slot WHERE slot_id NOT IN (SELECT slot_id FROM appointment WHERE slot_id IS NOT NULL);
