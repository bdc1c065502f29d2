/** How long the upload Lambda may run. */
export const UPLOAD_TIMEOUT_SECONDS = 60;

/** A handler cannot outlive this, so whoever finds an older lease knows that its holder has stopped. */
export const LEASE_MS = (UPLOAD_TIMEOUT_SECONDS + 30) * 1000;
