import { EMPTY_MAP, type ValueMap } from "../../../template/value.ts";
import type { Fields, PropertiesOf } from "../../schema.ts";
import { readFields } from "../read-fields.ts";
import type { Turn } from "../task.ts";

/** The node's properties that a schema names, overlaid by its configuration and then by the operation's inputs. */
export function readSettings<Schema extends Fields>(
  turn: Turn,
  schema: Schema,
  config: ValueMap = EMPTY_MAP,
): PropertiesOf<Schema> {
  const properties = [...turn.self.properties].filter(([name]) => Object.hasOwn(schema, name));
  const inputs = [...turn.inputs].filter(([name]) => name !== "resource_config");
  return readFields(turn, schema, new Map([...properties, ...config, ...inputs]));
}
