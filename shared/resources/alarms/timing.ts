/** How often Hearth asks CloudWatch for the states of its alarms. */
export const ALARM_POLL_MS = 60_000;
