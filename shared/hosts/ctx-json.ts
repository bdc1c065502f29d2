/** For both forms of `ctx`: awk functions that read and write JSON as a tree of numbered values. */
export const CTX_JSON = String.raw`
function fail(why) { print "ctx: " why | "cat >&2"; close("cat >&2"); exit 1 }
function invalid() { fail("what follows @ is not valid JSON") }
function make(type) { kind[++made] = type; size[made] = 0; return made }
function put(parent, key, value) {
  if (!((parent, key) in child)) keys[parent, ++size[parent]] = key
  child[parent, key] = value
}

function parse(json,   root) {
  gsub(/"([^"\\]|\\.)*"|[][{}:,]|[^][{}:," \t\r\n]+/, "\001&\001", json)
  gsub(/\001[ \t\r\n]*\001/, "\001", json)
  tokens = split(json, token, "\001")
  at = 1
  root = next_value()
  if (at != tokens - 1) invalid()
  return root
}
function next_value(   word, id, closer, key) {
  word = token[++at]
  if (word != "{" && word != "[") {
    if (word !~ /^(".*"|true|false|null|-?(0|[1-9][0-9]*)(\.[0-9]+)?([eE][-+]?[0-9]+)?)$/) invalid()
    id = make("scalar")
    written[id] = word
    return id
  }
  id = make(word)
  closer = word == "{" ? "}" : "]"
  if (token[at + 1] == closer) { at++; return id }
  do {
    key = size[id]
    if (word == "{") {
      key = token[++at]
      if (key !~ /^"/ || token[++at] != ":") invalid()
      key = decode(key)
    }
    put(id, key, next_value())
  } while (token[++at] == ",")
  if (token[at] != closer) invalid()
  return id
}

function hex(digits,   i, n) {
  for (i = 1; i <= 4; i++) n = n * 16 + index("0123456789abcdef", tolower(substr(digits, i, 1))) - 1
  return n
}
function byte(lead, code, unit) { return sprintf("%c", lead + int(code / unit) % 64) }
function utf8(code) {
  if (code < 128) return sprintf("%c", code)
  if (code < 2048) return byte(192, code, 64) byte(128, code, 1)
  if (code < 65536) return byte(224, code, 4096) byte(128, code, 64) byte(128, code, 1)
  return byte(240, code, 262144) byte(128, code, 4096) byte(128, code, 64) byte(128, code, 1)
}
function decode(json,   pieces, count, i, text, letter, code, high) {
  json = substr(json, 2, length(json) - 2)
  gsub(/\\(u....|.)/, "\001&\001", json)
  count = split(json, pieces, "\001")
  text = pieces[1] ""
  for (i = 2; i < count; i += 2) {
    letter = substr(pieces[i], 2, 1)
    if (letter != "u") text = text substr("\b\f\n\r\t" letter, index("bfnrt" letter, letter), 1)
    else if ((code = hex(substr(pieces[i], 3))) >= 55296 && code < 56320) high = code - 55296
    else text = text utf8(code >= 56320 && code < 57344 ? 65536 + high * 1024 + code - 56320 : code)
    text = text pieces[i + 1]
  }
  return text
}
function encode(text,   i) {
  gsub(/\\/, "&&", text)
  gsub(/"/, "\\\"", text)
  for (i = 1; i < 32; i++) gsub(sprintf("%c", i), sprintf("\\u%04x", i), text)
  return "\"" text "\""
}
function show(id,   i, key, json) {
  if (kind[id] == "scalar") return written[id]
  for (i = 1; i <= size[id]; i++) {
    key = keys[id, i]
    json = json (i > 1 ? ", " : "") (kind[id] == "{" ? encode(key) ": " : "") show(child[id, key])
  }
  return kind[id] json (kind[id] == "{" ? "}" : "]")
}

function member(parent, name,   other) {
  if ((parent, name) in child) return name
  other = name
  gsub(/-/, "_", other)
  if ((parent, other) in child) return other
  gsub(/_/, "-", other)
  return (parent, other) in child ? other : name
}
`;
