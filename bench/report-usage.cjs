// Preloaded into a measured process.
process.on("exit", () =>
  require("node:fs").writeFileSync(process.env.USAGE_FILE, JSON.stringify(process.resourceUsage())),
);
