import { CTX_JSON } from "./ctx-json.ts";

/** Before a file's name: the copy of it that Jinja has filled in. */
export const RENDERED = "rendered:";

/** The `ctx` command that a Cloudify script finds on its PATH. It works on files in the job's folder, and calls nothing. */
export const CLOUDIFY_CTX = String.raw`#!/bin/sh
job=$(cd "$(dirname "$0")/../.." && pwd)
fail() { printf 'ctx: %s\n' "$1" >&2; exit 1; }
data() { LC_ALL=C awk -f "$job/in/data.awk" "$job" "$@"; }
form=text
case $1 in -j | --json-output) form=json; shift ;; esac
[ $# -gt 0 ] || fail "say what to do, as in: ctx node properties port"
member=$(printf %s "$1" | tr _ -)
if [ "$member $2" = "operation retry" ]; then member=retry-operation; shift; fi

case $member in
logger)
  [ $# -gt 2 ] || fail "write it as: ctx logger info TEXT"
  level=$2
  shift 2
  printf '%s: %s\n' "$level" "$*" >>"$job/log" ;;
returns) printf 'returned: %s\n' "$2" >>"$job/log" ;;
abort-operation | retry-operation)
  [ ! -s "$job/verdict" ] || fail "a script may abort or retry only once"
  verdict=abort
  if [ "$member" = retry-operation ]; then
    pause=$(data option retry_after "$3") || exit
    case $pause in *[!0-9.]* | *.*.* | .) fail "the pause before a retry is a number of seconds" ;; esac
    verdict="retry $pause"
  fi
  printf %s "$2" >"$job/message"
  printf %s "$verdict" >"$job/verdict"
  exit 1 ;;
download-resource | download-resource-and-render | get-resource | get-resource-and-render)
  [ $# -gt 1 ] || fail "write it as: ctx $member PATH"
  name=$2
  case $member in *-render) name=${RENDERED}$2 ;; esac
  case "$3 $4" in *template_variables*) fail "template_variables are not supported. Read ctx in the template." ;; esac
  path=$(sh "$job/in/locate" "$name") || fail "$2 is not among the files of this node. Write its name out in the script."
  case $member in get-*) exec cat "$job/$path" ;; esac
  target=$(data option target_path "$3") || exit
  [ -n "$target" ] || target=$(mktemp -d "$job/download.XXXXXX")/$(basename "$2")
  cat "$job/$path" >"$target" && printf %s "$target" ;;
*) data "$form" "$@" ;;
esac
`;

/** Reads or writes one path of the context, with the writes so far laid over it. In a map, a path is such as a.b[0]. */
export const CLOUDIFY_CTX_DATA = String.raw`${CTX_JSON}
function runtime_of(entity,   id) {
  id = child[context, entity]
  return child[entity == "instance" ? id : child[id, "instance"], "runtime_properties"]
}
function replay(line,   write, path, parent, key, i) {
  write = parse(line)
  path = child[write, 1]
  parent = runtime_of(decode(written[child[write, 0]]))
  key = decode(written[child[path, 0]])
  for (i = 1; i < size[path]; i++) {
    if (!((parent, key) in child) || kind[child[parent, key]] == "scalar") put(parent, key, make("{"))
    parent = child[parent, key]
    key = decode(written[child[path, i]])
  }
  put(parent, key, parse(decode(written[child[write, 2]])))
}
function steps_of(path) {
  gsub(/\]/, "", path)
  return split(path, step, /[.[]/)
}
function assign(id, path, value,   count, i, json) {
  count = steps_of(path)
  if (count == 0) fail("a runtime property needs a name")
  for (i = 1; i <= count; i++) {
    if (kind[id] == "[" && !((id, step[i]) in child)) fail(path " leads past the end of a list")
    id = (id, step[i]) in child ? child[id, step[i]] : 0
    json = json (i > 1 ? "," : "") encode(step[i])
  }
  value = value ~ /^@/ ? show(parse(substr(value, 2))) : encode(value)
  print "[" encode(ARGV[3]) ",[" json "]," encode(value) "]" >>(ARGV[1] "/writes")
}
function follow(id, path, what,   count, i) {
  count = steps_of(path)
  for (i = 1; i <= count; i++) {
    if (!((id, step[i]) in child)) fail(what "has no " path)
    id = child[id, step[i]]
  }
  return id
}
function print_value(id,   json) {
  json = show(id)
  if (ARGV[2] == "json") printf "%s", json
  else if (json != "null" && json != "false") printf "%s", (json == "true" ? "True" : json ~ /^"/ ? decode(json) : json)
}
function walk(   i, id, key, what) {
  id = context
  for (i = 3; i < ARGC; i++) {
    if (key == "runtime_properties" && i == ARGC - 2) return assign(id, ARGV[i], ARGV[i + 1])
    if (key ~ /properties$/) {
      if (i < ARGC - 1) fail("write it as: ctx instance runtime-properties KEY VALUE. Nothing else can be set.")
      return print_value(follow(id, ARGV[i], what))
    }
    key = member(id, ARGV[i])
    if (!((id, key) in child)) fail((what ? what : "this operation ") "has no " ARGV[i])
    what = what ARGV[i] " "
    id = child[id, key]
  }
  print_value(id)
}
function option(name, given,   id) {
  if (given !~ /^@/) { printf "%s", given; return }
  id = parse(substr(given, 2))
  if (kind[id] != "{") print_value(id)
  else if ((id, name) in child) print_value(child[id, name])
}

BEGIN {
  if (ARGV[2] == "option") { option(ARGV[3], ARGV[4]); exit }
  while ((getline line <(ARGV[1] "/in/context")) > 0) source = source line
  context = parse(source)
  while ((getline line <(ARGV[1] "/writes")) > 0) replay(line)
  close(ARGV[1] "/writes")
  walk()
  exit
}
`;
