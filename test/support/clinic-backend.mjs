// The clinic in memory. `before` hears each call first, and what it returns takes the place of the result.
export function clinicBackend({ rows }, { before = () => undefined, check = () => [] } = {}) {
  const where = (record, filter) =>
    rows[record].filter((row) => Object.entries(filter).every(([field, value]) => row[field] === value));
  function one(record, filter) {
    const [row] = where(record, filter);
    if (!row) throw new Error(`There is no such ${record}.`);
    return row;
  }
  const placeOf = (slot_id) => {
    const { doctor_id, starts_at } = one("slot", { slot_id });
    return { doctor_id, starts_at };
  };
  const change = (appointment_id, fields) => Object.assign(one("appointment", { appointment_id }), fields);
  const tools = {
    verify_patient: (filter) => one("patient", filter),
    get_patient: (filter) => one("patient", filter),
    update_contact: ({ patient_id, ...fields }) => Object.assign(one("patient", { patient_id }), fields),
    list_doctors: (filter) => where("doctor", filter),
    find_slots: ({ doctor_id }) => where("slot", { doctor_id }),
    list_appointments: (filter) => where("appointment", filter),
    list_invoices: (filter) => where("invoice", filter),
    book_appointment({ slot_id, ...fields }) {
      const appointment_id = `APT-9${`${rows.appointment.length}`.padStart(5, "0")}`;
      rows.appointment.push({ appointment_id, ...fields, ...placeOf(slot_id), status: "booked" });
      return { appointment_id };
    },
    reschedule_appointment: ({ appointment_id, new_slot_id }) => change(appointment_id, placeOf(new_slot_id)),
    cancel_appointment: ({ appointment_id }) => change(appointment_id, { status: "cancelled" }),
    check_in: ({ appointment_id }) => change(appointment_id, { status: "checked_in" }),
    refund_payment({ invoice_id, amount_cents }) {
      one("invoice", { invoice_id }).refunded_cents += amount_cents;
      return "Refunded.";
    },
    send_message: () => ({ sent: true }),
  };
  return { call: async (name, values) => (await before(name, values)) ?? tools[name](values), check };
}
