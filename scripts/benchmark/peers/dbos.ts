// The operation as a DBOS workflow, whose id is the key. An event is acknowledged once its workflow is stored.

import { createServer } from "node:http";
import { json } from "node:stream/consumers";

import { DBOS } from "@dbos-inc/dbos-sdk";

import { effect, type Event } from "./effect.ts";

const run = DBOS.registerWorkflow(
  async (event: Event): Promise<void> => {
    await DBOS.runStep(() => effect(0, event), { name: "first" });
    await DBOS.runStep(() => effect(1, event), { name: "second" });
  },
  { name: "operation" },
);

DBOS.setConfig({ name: "bench", systemDatabaseUrl: process.env.DATABASE_URL, logLevel: "error" });
await DBOS.launch();

createServer(async (request, response): Promise<void> => {
  const event = (await json(request)) as Event;
  await DBOS.startWorkflow(run, { workflowID: String(event.key) })(event);
  response.end("{}");
}).listen(Number(process.env.PORT), "127.0.0.1");
