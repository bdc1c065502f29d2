/** A pattern of the words that make a name a credential's. */
export const CREDENTIAL_WORDS =
  "passw(?:or)?d|passphrase|pwd|secrets?|token|authorization|credentials?|cookie|session|key_content|pkey|(?:access|api|auth|private|secret)[-_]?key(?:_id|_content|_data)?";
