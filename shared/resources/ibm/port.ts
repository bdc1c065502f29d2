import { port } from "../neutron/port.ts";
import { extend, tagging } from "./extend.ts";

export const ibmPort = extend(port, {
  name: "IBM::EC2::Port",
  description: "OS::Neutron::Port, by another name.",
  extras: {},
  deploy: (context, properties, tags) => port.deploy(tagging(context, tags), properties),
});
