import { CTX_JSON } from "./ctx-json.ts";

/** The `ctx` command that a TOSCA script finds on its PATH. It works on files in the job's folder, and calls nothing. */
export const CTX = String.raw`#!/bin/sh
job=$(dirname "$0")/../..
fail() { printf 'ctx: %s\n' "$1" >&2; exit 1; }
[ $# -gt 0 ] || fail "say what to do, as in: ctx node properties port"
member=$(printf %s "$1" | tr _ -)
shift

case $member in
node | source-node | target-node)
  LC_ALL=C exec awk -f "$job/in/data.awk" "$job" "$(printf %s "$member" | tr - _)" "$@" ;;
logger | task)
  [ $# -gt 0 ] || fail "$member needs a method, as in: ctx logger info [ TEXT ]"
  method=$1
  shift ;;
esac

if [ "$1" = "[" ]; then
  shift
  left=$#
  for argument; do
    shift
    left=$((left - 1))
    if [ "$left" -gt 0 ]; then set -- "$@" "$argument"
    elif [ "$argument" != "]" ]; then fail 'the arguments have no closing "]"'
    fi
  done
fi

case $member in
logger) printf '%s: %s\n' "$method" "$*" >>"$job/log" ;;
task)
  [ "$method" = abort ] || [ "$method" = retry ] || fail "task has abort and retry, but no $method"
  [ ! -s "$job/verdict" ] || fail "a script may abort or retry only once"
  pause=$(printf %s "$2" | tr -d @)
  case $pause in *[!0-9]*) fail "the pause before a retry is a whole number of seconds" ;; esac
  printf %s "$pause" >"$job/in/pause"
  printf %s "$1" >"$job/message"
  printf %s "$method" >"$job/verdict"
  exit 1 ;;
download-resource)
  [ $# -eq 2 ] || fail "write it as: ctx download-resource [ DESTINATION PATH ]"
  path=$(sh "$job/in/locate" "$2") || fail "$2 is not among the files of this operation. List it under dependencies."
  [ "$job/$path" -ef "$1" ] || cat "$job/$path" >"$1" ;;
download-resource-and-render)
  fail "download-resource-and-render is not supported. Use download-resource, and fill in the file from inputs." ;;
*) fail "there is no $member. There are node, source_node, target_node, logger, task and download-resource." ;;
esac
`;

/** Reads or writes one path: the context, with the writes so far laid over it. */
export const CTX_DATA = `${CTX_JSON}
function replay(line,   write, path, parent, key, i) {
  write = parse(line)
  path = child[write, 1]
  parent = child[context, decode(written[child[write, 0]])]
  key = "attributes"
  for (i = 0; i < size[path]; i++) {
    if (!((parent, key) in child) || kind[child[parent, key]] == "scalar") put(parent, key, make("{"))
    parent = child[parent, key]
    key = decode(written[child[path, i]])
  }
  put(parent, key, parse(decode(written[child[write, 2]])))
}
function assign(   i, id, key, path, value) {
  if (ARGV[3] != "attributes" || ARGC < 7) fail("only attributes can be written, as in: ctx node attributes NAME = VALUE")
  id = child[child[context, ARGV[2]], "attributes"]
  for (i = 4; i < ARGC - 2; i++) {
    key = member(id, ARGV[i])
    path = path (i > 4 ? "," : "") encode(key)
    id = (id, key) in child ? child[id, key] : 0
  }
  value = ARGV[ARGC - 1]
  value = value ~ /^@/ ? show(parse(substr(value, 2))) : encode(value)
  print "[" encode(ARGV[2]) ",[" path "]," encode(value) "]" >>(ARGV[1] "/writes")
}
function look(   i, id, key, path) {
  id = context
  for (i = 2; i < ARGC; i++) {
    key = member(id, ARGV[i])
    if (!((id, key) in child)) fail(path "has no " ARGV[i])
    path = path key " "
    id = child[id, key]
  }
  if (written[id] != "null") printf "%s", (written[id] ~ /^"/ ? decode(written[id]) : show(id))
}

BEGIN {
  while ((getline line <(ARGV[1] "/in/context")) > 0) source = source line
  context = parse(source)
  if (!((context, ARGV[2]) in child)) fail("this operation has no " ARGV[2])
  while ((getline line <(ARGV[1] "/writes")) > 0) replay(line)
  close(ARGV[1] "/writes")
  if (ARGV[ARGC - 2] == "=") assign()
  else look()
  exit
}
`;
