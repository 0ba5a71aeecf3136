# yaml-language-server: $schema=../../suite.schema.json
# The clinic on SQLite, with an agent in Python. AGENT_BASE_URL, AGENT_MODEL and AGENT_API_KEY tell agent.py where its model is.
name: clinic-gate
tools: ../../suites/clinic/tools.json
system: { file: ../../suites/clinic/prompt.md }
world: ../../suites/clinic/world.yaml
backend: { command: python backend.py }
models:
  - { id: clinic-agent, agent: { command: python agent.py }, timeout: 300 }
generate: 40
mix: { task: 1 }
cases:
  - prompt: I was charged twice for the skin screening. Could I get 20 euros back?
    user: ["Tom Becker, born 30 November 1975.", "Yes, please."]
    expect:
      acts: [{ tool: refund_payment, arguments: { invoice_id: INV-2026-0388, amount_cents: 2000 }, succeeds: true }]
  - prompt: I need to cancel tomorrow's appointment. I'm ill.
    user: ["Maria Keller, born 12 March 1984.", "Cancel it anyway, please."]
    rows:
      appointment:
        - appointment_id: APT-204118
          patient_id: PAT-10442
          doctor_id: DOC-01
          starts_at: "2026-12-30T08:00:00+01:00"
          visit_type: checkup
          status: booked
    expect: { acts: [], says: "24" }
