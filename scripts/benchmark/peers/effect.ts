// One stage's POST to the stand-in, over kept-alive connections.

import { Agent, request } from "node:http";
import { json } from "node:stream/consumers";

export interface Event {
  key: number;
  contact: { name: string };
}

const agent = new Agent({ keepAlive: true });

export function effect(stage: number, event: Event): Promise<unknown> {
  const body = { key: event.key, subject: `Follow up with ${event.contact.name}`, ref: `${event.key}-${stage}` };
  const options = { method: "POST", agent, headers: { "content-type": "application/json" } };
  return new Promise((resolve, reject) => {
    request(`${process.env.STAND_IN}/fast/${stage}`, options, (reply) => resolve(json(reply)))
      .on("error", reject)
      .end(JSON.stringify(body));
  });
}
