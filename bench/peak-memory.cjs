// Preloaded into each measured process.
process.on("exit", () => process.stderr.write(`peak ${process.resourceUsage().maxRSS}\n`));
