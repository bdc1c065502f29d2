/** A reason why the host cannot start that its user can put right. The message says how. */
export class StartError extends Error {}
