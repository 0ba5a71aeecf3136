import { InputError } from "../../core/base/input-error.js";
import { nearest, suggestion } from "../../core/base/nearest.js";
import { child, valueAt, withValueAt } from "../../core/base/pointer.js";
import type { Row, Rows } from "../../core/domain/world.js";
import { fieldNamesOf, type World, type WorldRecord } from "../../core/world/world.js";
import { bigIntegersAt, placeIn, type Document } from "./document.js";

/** A row may have fields that the samples lack. One that nearly has the name of a field which it leaves out is mistyped. */
function mistakeInRow(row: Row, record: WorldRecord): string | undefined {
  if (!/^(string|number)$/.test(typeof row[record.id])) return `this row has no ${record.id}.`;
  const known = fieldNamesOf(record);
  const leftOut = record.samples.length > 0 ? known.filter((field) => !Object.hasOwn(row, field)) : [];
  const typo = Object.keys(row).find((field) => !known.includes(field) && nearest(field, leftOut));
  return typo && `no ${record.name} has the field "${typo}". ${suggestion(typo, leftOut)}`;
}

/** A written case's `rows`, checked. A backend may have tables of its own, of which the world knows nothing. */
export function writtenRowsAt(
  document: Document,
  pointer: string,
  world: World,
  hasBackend: boolean,
): Rows | undefined {
  const written = valueAt(document.value, pointer) as Rows | undefined;
  if (!written) return undefined;
  const known = hasBackend ? Object.keys(world.declared.records ?? {}) : world.recordNames();
  for (const [name, rows] of Object.entries(written)) {
    const at = child(pointer, name);
    if (!known.includes(name)) {
      if (hasBackend && !nearest(name, known)) continue;
      const advice = known.length > 0 ? suggestion(name, known) : 'Add it to the "records" of the world.';
      throw new InputError(`${placeIn(document, at)}: there is no record "${name}". ${advice}`);
    }
    for (const [index, row] of rows.entries()) {
      const mistake = mistakeInRow(row, world.record(name));
      if (mistake) throw new InputError(`${placeIn(document, child(at, index))}: ${mistake}`);
    }
  }
  return bigIntegersAt(document, pointer).reduce((rows, [path, digits]) => withValueAt(rows, path, digits), written);
}
