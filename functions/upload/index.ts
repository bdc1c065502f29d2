import { S3Client } from "@aws-sdk/client-s3";
import { CLIENT_CONFIG, connect, variable } from "../aws-ports.ts";
import { createUploadHandler } from "./handler.ts";
import { s3Bucket } from "./s3-bucket.ts";

const { ports, slots } = connect();
const bucket = s3Bucket(new S3Client(CLIENT_CONFIG), variable("HEARTH_UPLOADS"));

export const handler = createUploadHandler({ ...ports, slots, bucket });
