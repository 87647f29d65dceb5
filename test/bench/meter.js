// Loaded into a server with --import. It tells the benchmark the processor time of all of that process's threads.
process.on('message', () => process.send(process.cpuUsage()));
process.channel.unref();
