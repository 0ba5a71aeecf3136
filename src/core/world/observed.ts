// The way into the draft for the job that reads logs.

export { observedWorld } from "./draft/observe/observe.js";
export { sightingsCollector, type Sightings } from "./draft/observe/sightings.js";
