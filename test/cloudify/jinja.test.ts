import fc from "fast-check";
import { expect, test } from "vitest";
import { renderJinja } from "../../shared/template/jinja.ts";
import { parseJson } from "../../shared/template/json.ts";
import { toRepr } from "../../shared/template/text.ts";
import { UNKNOWN } from "../../shared/template/unknown.ts";

const VARIABLES = parseJson(
  '{"d": {"z": 1.0, "10": null, "a": [true, "it\'s", -2]}, "n": 12345678901234567890, "s": "é \\"<b>\\"\\n😀 %}", "users": [{"name": "b", "id": 1}, {"id": 2, "name": "a"}]}',
);
const render = (source, variables = VARIABLES) => renderJinja(source, variables, "t.j2");

// The right-hand sides are what Jinja2 3.1.6 gave.
test.each([
  [
    '{{ "abc"|int(5) }} {{ "3.7"|int + 1 }} {{ none|int }} {{ "ff"|int(base=16) }} {{ missing|length }} {{ true|trim }}',
    "5 4 0 255 0 True",
  ],
  [
    '{{ 5|replace("5", 6) }} {{ "aaa"|replace("a", "$&", 2) }} {{ "a\\n\\nb"|indent(width=2, first=true) }} {{ "hello world foo"|truncate(9) }}',
    "6 $&$&a   a\n\n  b hello...",
  ],
  [
    '{{ 2 * d.get("q", users[0]).id }} {{ "{}-{:02d} {k} {{}}".format(true, 3, k="v") }} {{ d.get("10", 1) }}',
    "2 True-03 v {} None",
  ],
  [
    "{{ d }} {{ n }} {{ s }} {{ none }} {{ 1 == 1 }} {{ 4 / 2 }} {{ 1e20 }} [{{ missing }}]",
    "{'z': 1.0, '10': None, 'a': [True, \"it's\", -2]} 12345678901234567890 é \"<b>\"\n😀 %} None True 2.0 1e+20 []",
  ],
  ["{{ users }}", "[{'name': 'b', 'id': 1}, {'id': 2, 'name': 'a'}]"],
  [
    "{{ d|tojson }} {{ s|tojson }}",
    '{"10": null, "a": [true, "it\\u0027s", -2], "z": 1.0} "\\u00e9 \\"\\u003cb\\u003e\\"\\n\\ud83d\\ude00 %}"',
  ],
  ["{{ d|tojson(indent=2) }}", '{\n  "10": null,\n  "a": [\n    true,\n    "it\\u0027s",\n    -2\n  ],\n  "z": 1.0\n}'],
  ["{% for k, v in d.items() %}{{ k }}={{ v }};{% endfor %}", 'z=1.0;10=None;a=[True, "it\'s", -2];'],
  ['{% for k in d if k != "a" %}{{ loop.index }}{{ k }} {% else %}no{% endfor %}', "1z 210 "],
  ["{% for k, v in d.items() if v %}{{ k }}{% endfor %} {{ d.keys()|list }}", "za ['z', '10', 'a']"],
  [
    '{% for k, v in {2: "x", 1: "y"}.items() %}{{ k + 1 }}{{ v }}{% endfor %} {{ {"b": 1, "a": {"c": none}} }}',
    "3x2y {'b': 1, 'a': {'c': None}}",
  ],
  ['{{ "a" ~ true ~ none ~ 2 * 3 ~ -1 }} {{ "x" if "a" ~ d.z == "a1.0" else "y" }}', "aTrueNone6-1 x"],
  [
    '{{ d.a|join(", ") }} {{ users|join("/", attribute="name") }} {{ users|map(attribute="id")|join }} {{ true|string|length }}',
    "True, it's, -2 b/a 12 4",
  ],
  ['{{ "%s-%03d %.2f" % ("a", 7, 1.5) }} {{ "%-4s|%x"|format("a", 255) }} {{ 7 % 4 }}', "a-007 1.50 a   |ff 3"],
  [
    '{{ s|e }} {{ s|urlencode }} {{ {"a b": "c/d"}|urlencode }} {{ "a"|center(4) }}|',
    "é &#34;&lt;b&gt;&#34;\n😀 %} %C3%A9%20%22%3Cb%3E%22%0A%F0%9F%98%80%20%25%7D a+b=c%2Fd  a  |",
  ],
  [
    "a  {{- 1 -}}  b {#- {{ x -#} {% raw %}{{ d }}{% endraw %}\n  {%- for i in range(2) -%}\n {{ i }}\n{%- endfor %}\n",
    "a1b{{ d }}01",
  ],
  [
    '{% macro m(a, b=true) %}{{ a }}{{ b }}{{ n }}{% endmacro %}{{ m(1) }}{% set x = "a" ~ 1 %}{{ x }}{% set y | upper %}q{% endset %}{{ y }}',
    "1True12345678901234567890a1Q",
  ],
  [
    '{% filter upper %}a{{ true }}{% endfilter %} {{ missing|default("x") }} {{ s.split()[0].upper() }} {{ d.get("q", 1) }} {{ users[1:] }}',
    "ATRUE x É 1 [{'id': 2, 'name': 'a'}]",
  ],
  [
    '{% set ns = namespace(t=0) %}{% for u in users %}{% set ns.t = ns.t + u.id %}{% endfor %}{{ ns.t }} {{ d is not string }} {{ "z" not in d }}',
    "3 True False",
  ],
  [
    "{% for u in [[1, [2]], 3] recursive %}{% if u is iterable %}({{ loop(u) }}){% else %}{{ u }}{% endif %}{% endfor %}",
    "(1(2))3",
  ],
  ["{{ 1 }}\r\n2\r\n", "1\n2"],
  ['{% for x in missing %}a{% endfor %}{{ "}}" }}', "}}"],
])("renders %j as Jinja2 does", (source, expected) => {
  expect(render(source)).toBe(expected);
});

test("writes XML in the order of the keys, with text kept as text", () => {
  const variables = parseJson('{"x": {"r": {"z": [1, true], "@id": "a\\"", "a": null, "#text": "<&"}}}');
  expect(render("{{ x|toxml }}", variables)).toBe('<r id="a&quot;"><z>1</z><z>true</z><a></a>&lt;&amp;</r>');
});

test("a variable's text is never run", () => {
  const text = '" %}{{ 1 }}\\\u0000\u2028';
  expect(render("{{ x }}", new Map([["x", text]]))).toBe(text);
});

test("any data goes in and comes out as Python prints it", () => {
  fc.assert(
    fc.property(fc.json({ maxDepth: 3, stringUnit: "grapheme" }), (json) => {
      const data = parseJson(`[${json}]`);
      expect(render("{{ x }}", new Map([["x", data]]))).toBe(toRepr(data));
    }),
    { seed: 1, numRuns: 100 },
  );
});

test("gives an unknown only if the template names one, and still checks the syntax", () => {
  const variables = new Map([["x", [UNKNOWN]]]);
  expect([render("a{{ x }}", variables), render("x{{ 1 }}", variables)]).toEqual([UNKNOWN, "x1"]);
  expect(() => render("{{ x }", variables)).toThrow("Syntax error");
  expect(() => render("{{ x|nope }}", variables)).toThrow("no filter");
});

test.each([
  ["a\n\n{% if %}", "t.j2, line 3: Syntax error"],
  ["{% for k, v in d.items() %}\n{{ missing.x }}{% endfor %}", "t.j2, line 2: A value that is not defined"],
  ["\n{{ 1|nope }}", 'line 2: There is no filter "nope"'],
  ["\n{{ 1|toxml }}", "line 2: A map is needed here, not an integer."],
  ["{% include 'package.json' %}", "Template not found"],
  ["{{ 'x' * 10**9 }}", /limit of|too large/],
  ["{{ 'x' * 4200000 }}", "limit of 4194304 characters"],
  ["{{ 'x'|center(10**9) }}", "limit of 4194304 characters"],
  ["{% set n = namespace(s='x') %}{% for i in range(64) %}{% set n.s = n.s + n.s %}{% endfor %}", "limit of"],
  ["{% for i in range(9999) %}{% for j in range(9999) %}{% endfor %}{% endfor %}", "limit of 1000000 steps"],
  ["{% macro m() %}{{ m() }}{% endmacro %}{{ m() }}", /ecursion|too deeply/],
])("refuses %j, and works afterwards", (source, message) => {
  expect(() => render(source)).toThrow(message);
  expect(render("{{ 1 + 1 }}")).toBe("2");
});
