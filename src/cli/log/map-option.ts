import { InvalidArgumentError, Option } from "commander";
import { type FieldMapping, ROLES } from "../../log/log-types.js";

export interface MapOption {
  map?: FieldMapping;
}

/** For every command that reads a log in any dialect. */
export function mapOption(): Option {
  const description = `where a field is, such as agent=meta.who; the roles are ${ROLES.join(", ")} and payload`;
  return new Option("--map <role=path>", description).argParser(withPair);
}

function withPair(pair: string, earlier: FieldMapping | undefined): FieldMapping {
  const role = [...ROLES, "payload"].find((name) => pair.startsWith(`${name}=`));
  if (!role) throw new InvalidArgumentError(`Write ROLE=PATH, where ROLE is ${ROLES.join(", ")} or payload.`);
  return { ...earlier, [role]: pair.slice(role.length + 1) };
}
