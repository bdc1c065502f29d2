// Loaded into a server with --import. Answers each message from the parent with what the process has used so far.
process.on("message", () => process.send(process.resourceUsage()));
process.channel.unref();
