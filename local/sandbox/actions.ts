export const services = { EC2: {}, SSM: {} };
