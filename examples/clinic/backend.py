"""The clinic's tools on SQLite, as an MCP server. miscall starts it anew for each trial."""

import json
import os
import sqlite3
from pathlib import Path

from mcp.server.mcpserver import MCPServer
from mcp.server.mcpserver.exceptions import ToolError

db = sqlite3.connect(Path(os.environ["MISCALL_DIR"], "clinic.db"), isolation_level=None, check_same_thread=False)
db.row_factory = sqlite3.Row
db.executescript(Path(__file__).with_name("schema.sql").read_text())

# Each record comes after those that it refers to, so the foreign keys hold.
for table, given in json.loads(Path(os.environ["MISCALL_ROWS"]).read_text()).items():
    for row in given:
        db.execute(f"INSERT INTO {table} ({', '.join(row)}) VALUES ({', '.join('?' * len(row))})", [*row.values()])
db.execute("INSERT INTO refund SELECT invoice_id, refunded_cents, 'earlier' FROM invoice")

server = MCPServer("clinic", log_level="CRITICAL")


def rows(sql, *values):
    try:
        return [dict(row) for row in db.execute(sql, values)]
    except sqlite3.IntegrityError as error:
        raise ToolError(f"That cannot be done: {error}") from error


def one(missing, sql, *values):
    found = rows(sql, *values)
    if not found:
        raise ToolError(missing)
    return found[0]


def free_slot(slot_id):
    return one("There is no such free slot.", "SELECT * FROM free_slot WHERE slot_id = ?", slot_id)


def change_booked(appointment_id, assignments, *values):
    sql = f"UPDATE appointment SET {assignments} WHERE appointment_id = ? AND status = 'booked' RETURNING *"
    return one("There is no such booked appointment.", sql, *values, appointment_id)


@server.tool()
def verify_patient(full_name: str, date_of_birth: str):
    sql = "SELECT patient_id FROM patient WHERE full_name = ? COLLATE NOCASE AND date_of_birth = ?"
    return one("No patient has that name and date of birth.", sql, full_name, date_of_birth)


@server.tool()
def get_patient(patient_id: str):
    return one("There is no such patient.", "SELECT * FROM patient WHERE patient_id = ?", patient_id)


@server.tool()
def update_contact(patient_id: str, phone: str | None = None, email: str | None = None):
    sql = "UPDATE patient SET phone = ifnull(?, phone), email = ifnull(?, email) WHERE patient_id = ? RETURNING *"
    return one("There is no such patient.", sql, phone, email, patient_id)


@server.tool()
def list_doctors(specialty: str | None = None):
    return {"doctors": rows("SELECT * FROM doctor WHERE specialty = ifnull(?, specialty)", specialty)}


@server.tool()
def find_slots(doctor_id: str, from_date: str, to_date: str):
    sql = "SELECT * FROM free_slot WHERE doctor_id = ? AND substr(starts_at, 1, 10) BETWEEN ? AND ? ORDER BY starts_at"
    return {"slots": rows(sql, doctor_id, from_date, to_date)}


@server.tool()
def list_appointments(patient_id: str, status: str | None = None):
    sql = "SELECT * FROM appointment WHERE patient_id = ? AND status = ifnull(?, status) ORDER BY starts_at"
    return {"appointments": rows(sql, patient_id, status)}


@server.tool()
def book_appointment(patient_id: str, slot_id: str, visit_type: str, note: str | None = None):
    slot = free_slot(slot_id)
    [last] = rows("SELECT ifnull(max(substr(appointment_id, 5)), 100000) AS number FROM appointment")
    new_id = f"APT-{int(last['number']) + 1:06}"
    sql = "INSERT INTO appointment VALUES (?, ?, ?, ?, ?, 'booked', ?, ?) RETURNING *"
    return rows(sql, new_id, patient_id, slot["doctor_id"], slot["starts_at"], visit_type, slot_id, note)[0]


@server.tool()
def reschedule_appointment(appointment_id: str, new_slot_id: str):
    slot = free_slot(new_slot_id)
    assignments = "slot_id = ?, doctor_id = ?, starts_at = ?"
    return change_booked(appointment_id, assignments, new_slot_id, slot["doctor_id"], slot["starts_at"])


@server.tool()
def cancel_appointment(appointment_id: str, reason: str):
    return change_booked(appointment_id, "status = 'cancelled', slot_id = NULL, note = ?", reason)


@server.tool()
def check_in(appointment_id: str):
    return change_booked(appointment_id, "status = 'checked_in'")


@server.tool()
def list_invoices(patient_id: str):
    return {"invoices": rows("SELECT * FROM invoice WHERE patient_id = ?", patient_id)}


@server.tool()
def refund_payment(invoice_id: str, amount_cents: int, reason: str):
    sql = "UPDATE invoice SET refunded_cents = refunded_cents + ? WHERE invoice_id = ? RETURNING *"
    invoice = one("There is no such invoice.", sql, amount_cents, invoice_id)
    rows("INSERT INTO refund VALUES (?, ?, ?)", invoice_id, amount_cents, reason)
    return invoice


@server.tool()
def send_message(patient_id: str, channel: str, body: str):
    rows("INSERT INTO message VALUES (?, ?, ?)", patient_id, channel, body)
    return {"sent": True}


@server.tool()
def miscall_check() -> list[str]:
    """A sentence for each invariant that is broken. No model is offered this tool."""
    misbooked = rows("""
        SELECT invoice_id, refunded_cents, sum(amount_cents) AS paid_out FROM invoice JOIN refund USING (invoice_id)
        GROUP BY invoice_id HAVING paid_out != refunded_cents""")
    misplaced = rows("""
        SELECT appointment_id FROM appointment JOIN slot USING (slot_id)
        WHERE appointment.starts_at != slot.starts_at OR status = 'cancelled'""")
    return [
        *("{invoice_id} shows {refunded_cents} cents as refunded, and {paid_out} were paid out.".format(**row) for row in misbooked),
        *("{appointment_id} holds a slot that it does not use.".format(**row) for row in misplaced),
    ]


server.run()
