import { failure } from "../errors.ts";
import { formatDate } from "../python/date-format.ts";
import { parseDate } from "../python/date-parse.ts";
import { scaleAndRound } from "../python/decimal.ts";
import {
  ANY,
  type Family,
  func,
  INDEX,
  INTEGER,
  instance,
  method,
  NUMBER,
  nullable,
  type Overload,
  optional,
  property,
  STRING,
} from "../signature.ts";
import { DAY, DateTime, FIELDS, HOUR, MINUTE, SECOND, Timespan } from "../time.ts";
import { STRICT_INTEGER } from "./numbers.ts";

const UTC = new Timespan(0n);
const DATETIME = instance("a datetime", DateTime);
const TIMESPAN = instance("a timespan", Timespan);
const OFFSET = optional(TIMESPAN, UTC);
const FIELD = optional(INDEX, 0);
const CHANGE = optional(nullable(INDEX), null);
const LARGE_UNIT = optional(INTEGER, 0n);
const SMALL_UNIT = optional(STRICT_INTEGER, 0n);

export const DATES: Family = {
  datetime: [
    func(
      {
        year: INDEX,
        month: INDEX,
        day: INDEX,
        hour: FIELD,
        minute: FIELD,
        second: FIELD,
        microsecond: FIELD,
        offset: OFFSET,
      },
      ({ offset, ...fields }) => DateTime.of(fields, offset.microseconds),
    ),
    func({ timestamp: NUMBER, offset: OFFSET }, ({ timestamp, offset }) => {
      if (!Number.isFinite(Number(timestamp))) throw failure("datetime() needs a finite timestamp.");
      return at(scaleAndRound(timestamp, 6), offset);
    }),
    func({ string: STRING, format: optional(nullable(STRING), null) }, ({ string, format }) =>
      parseDate(string, format),
    ),
  ],
  timespan: func(
    {
      days: LARGE_UNIT,
      hours: LARGE_UNIT,
      minutes: LARGE_UNIT,
      seconds: SMALL_UNIT,
      milliseconds: SMALL_UNIT,
      microseconds: SMALL_UNIT,
    },
    ({ days, hours, minutes, seconds, milliseconds, microseconds }) =>
      new Timespan(
        days * DAY + hours * HOUR + minutes * MINUTE + seconds * SECOND + milliseconds * 1000n + microseconds,
      ),
  ),
  now: func({ offset: OFFSET }, ({ offset }) => at(BigInt(Date.now()) * 1000n, offset)),
  utctz: func({}, () => UTC),
  // An expression must give the same value wherever Hearth evaluates it.
  localtz: func({}, () => UTC),
  isDatetime: func({ value: ANY }, ({ value }) => value instanceof DateTime),
  isTimespan: func({ value: ANY }, ({ value }) => value instanceof Timespan),
  format: method({ dt: DATETIME, format: STRING }, ({ dt, format }) => formatDate(dt, format)),
  replace: method(
    {
      dt: DATETIME,
      year: CHANGE,
      month: CHANGE,
      day: CHANGE,
      hour: CHANGE,
      minute: CHANGE,
      second: CHANGE,
      microsecond: CHANGE,
      offset: optional(nullable(TIMESPAN), null),
    },
    ({ dt, offset, ...changes }) => {
      const fields = { ...dt.fields };
      for (const name of FIELDS) fields[name] = changes[name] ?? fields[name];
      return DateTime.of(fields, offset?.microseconds ?? dt.offset);
    },
  ),
  ...Object.fromEntries(FIELDS.map((name) => [name, property({ dt: DATETIME }, ({ dt }) => BigInt(dt.fields[name]))])),
  weekday: property({ dt: DATETIME }, ({ dt }) => BigInt(dt.weekday)),
  date: property({ dt: DATETIME }, ({ dt }) => dt.plus(-dt.timeOfDay)),
  time: property({ dt: DATETIME }, ({ dt }) => new Timespan(dt.timeOfDay)),
  offset: property({ dt: DATETIME }, ({ dt }) => new Timespan(dt.offset)),
  // yaql moves the clock but keeps the offset, so its `timestamp` takes the offset off twice.
  utc: property({ dt: DATETIME }, ({ dt }) => dt.plus(-dt.offset)),
  timestamp: property({ dt: DATETIME }, ({ dt }) => Number(`${dt.instant - dt.offset}e-6`)),
  days: lengthIn(DAY),
  hours: lengthIn(HOUR),
  minutes: lengthIn(MINUTE),
  seconds: lengthIn(SECOND),
  milliseconds: lengthIn(1000n),
  microseconds: property({ timespan: TIMESPAN }, ({ timespan }) => timespan.microseconds),
};

function at(instant: bigint, offset: Timespan): DateTime {
  return new DateTime(instant + offset.microseconds, offset.microseconds);
}

function lengthIn(unit: bigint): Overload {
  return property({ timespan: TIMESPAN }, ({ timespan }) => Number(timespan.microseconds) / Number(unit));
}
