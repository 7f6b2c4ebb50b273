// The JSON-lines protocol of `mlprops check --command`. Copy this file next to your adapter.
import { createInterface } from "node:readline";

/** Throw this for a case or a parameter value that the code does not support. */
export class Decline extends Error {}

const SPELT_OUT = ["NaN", "Infinity", "-Infinity"];

function send(message) {
  const plain = (_, value) => {
    if (ArrayBuffer.isView(value)) return Array.from(value);
    return typeof value === "number" && !Number.isFinite(value) ? String(value) : value;
  };
  console.log(JSON.stringify(message, plain));
}

/** `takes` names the inputs and parameters that `adapter` wants. It returns the outputs. */
export async function serve(takes, adapter) {
  send({ takes, versions: { node: process.versions.node } });
  for await (const line of createInterface({ input: process.stdin })) {
    const request = JSON.parse(line, (_, value) => (SPELT_OUT.includes(value) ? +value : value));
    try {
      send({ outputs: await adapter(request) });
    } catch (error) {
      send(error instanceof Decline ? { decline: error.message } : { error: String(error) });
    }
  }
}
