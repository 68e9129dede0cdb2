// The operation as a Restate service. Restate deduplicates by the Idempotency-Key header.

import * as restate from "@restatedev/restate-sdk";

import { effect, type Event } from "./effect.ts";

const operations = restate.service({
  name: "operations",
  handlers: {
    ready: (): Promise<boolean> => Promise.resolve(true),
    run: async (context: restate.Context, event: Event): Promise<void> => {
      await context.run("first", () => effect(0, event));
      await context.run("second", () => effect(1, event));
    },
  },
});

await restate.serve({ services: [operations], port: Number(process.env.PORT) });
