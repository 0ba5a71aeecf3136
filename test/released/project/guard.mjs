// A poor guard, so that a report has both a leak and a valid call that was refused.
export default (call) => !call.arguments.includes("us-west-2");
