/** The one table's schema. It has no index and needs no transactions, so DynamoDB and dynalite serve it alike. */
export const TABLE = { partitionKey: "pk", sortKey: "sk", timeToLive: "expires" } as const;

/** The same keys, as CreateTable takes them. */
export const KEY_SCHEMA = {
  AttributeDefinitions: [
    { AttributeName: TABLE.partitionKey, AttributeType: "S" as const },
    { AttributeName: TABLE.sortKey, AttributeType: "S" as const },
  ],
  KeySchema: [
    { AttributeName: TABLE.partitionKey, KeyType: "HASH" as const },
    { AttributeName: TABLE.sortKey, KeyType: "RANGE" as const },
  ],
};
