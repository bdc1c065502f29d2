import { LIMITS } from "../limits.ts";
import { PartBroken } from "../resources/part.ts";
import type { JobSpec } from "./job.ts";
import { jobFiles, quote } from "./job-files.ts";

// The POSIX shell programs that a host is sent on standard input. A job's folder holds:
//   claim   who started it, and in which boot      in/     its inputs and tools, until it ends
//   pid     the process that runs it               work/   the packaged files
//   exit    its exit code, written last            stdout, stderr, log, writes, outputs, verdict, message

export const REPORT_MARK = "hearth-report";
export const TAIL_BYTES = 8192;
export const MOST_ATTEMPTS = 30;
/** Between asking a script that is out of time to end, and killing it. */
const GRACE_SECONDS = 5;

/** Starts the job unless it has been, and reports on it. */
export function startProgram(spec: JobSpec, token: string): string {
  return program(token, `${start(spec)}\nreport`);
}

export function reportProgram(token: string): string {
  return program(token, "report");
}

/** Starts the job unless it has been, and reports when it is over. */
export function attendProgram(spec: JobSpec, token: string): string {
  return program(token, `${start(spec)}\nwhile [ "$(state)" = running ]; do sleep 1; done\nreport`);
}

/** The braces keep a program that arrives in part from running at all. */
function program(token: string, body: string): string {
  const text = `{
unset SSH_CLIENT SSH_CONNECTION SSH_TTY SSH_AUTH_SOCK SSH_USER_AUTH
[ -n "$HOME" ] || HOME=~root
export HOME
job=$HOME/.hearth/jobs/${quote(encodeURIComponent(token))}
boot=$(cat /proc/sys/kernel/random/boot_id 2>/dev/null)
${FUNCTIONS}
${body}
} </dev/null
`;
  if (Buffer.byteLength(JSON.stringify(text)) <= LIMITS.jobBytes) return text;
  throw new PartBroken(`A script's files and inputs may come to at most ${LIMITS.jobBytes} bytes.`);
}

const FUNCTIONS = String.raw`
alive() { kill -0 "$1" 2>/dev/null && ! grep -q ') Z ' "/proc/$1/stat" 2>/dev/null; }
state() {
  [ -f "$job/claim" ] || { echo absent; return; }
  read -r starter started_in <"$job/claim"
  if [ "$started_in" != "$boot" ]; then found=rebooted
  elif { [ ! -f "$job/pid" ] && alive "$starter"; } || alive "$(cat "$job/pid" 2>/dev/null)"; then found=running
  else found=dead; rm -rf "$job/in"
  fi
  [ "$found" != rebooted ] || rm -rf "$job/in"
  if [ ! -f "$job/exit" ]; then echo "$found"
  elif [ $(cat "$job/writes" "$job/outputs" | wc -c) -gt ${LIMITS.jobResultBytes} ]; then echo oversized
  else echo ended
  fi
}
report() {
  found=$(state)
  printf '\000%s\000%s\000' ${REPORT_MARK} "$found"
  [ "$found" = ended ] || return 0
  for name in exit verdict message stderr log; do
    tail -c ${TAIL_BYTES} "$job/$name" | tr '\000' ' '
    printf '\000'
  done
  cat "$job/writes"
  printf '\000'
  cat "$job/outputs"
}`;

/** Making a hard link fails if the name is taken, so only one starter gets the claim. */
function start(spec: JobSpec): string {
  const files = [...jobFiles(spec), ["in/run", runner(spec)] as const];
  return `
put() { mkdir -p "$(dirname "$job/$1")" && printf %s "$2" >"$job/$1" && chmod u+x "$job/$1" || { rm -rf "$job/in" "$job/claim"; exit 1; }; }
(umask 077 && mkdir -p "$job") && echo "$$ $boot" >"$job/claim.$$" || exit 1
if ln "$job/claim.$$" "$job/claim" 2>/dev/null; then
${files.map(([path, text]) => `put ${quote(path)} ${quote(text)}`).join("\n")}
  for name in stdout stderr log writes outputs verdict message; do : >"$job/$name"; done
  $(command -v setsid || echo nohup) sh "$job/in/run" "$job" >/dev/null 2>&1 &
  echo $! >"$job/pid.new" && mv "$job/pid.new" "$job/pid"
fi
rm -f "$job/claim.$$"`;
}

function runner({ useSudo, timeoutSeconds }: JobSpec): string {
  const seconds = Math.ceil(timeoutSeconds ?? 0);
  const limit = seconds > 0 ? `timeout -k ${GRACE_SECONDS} ${seconds} ` : "";
  // The exit code of a script that was stopped differs from one `timeout` to the next, so the clock decides.
  const overdue = `[ "$code" = 0 ] || [ $(($(date +%s) - began)) -lt ${seconds} ] || [ -s "$job/verdict" ] || printf timeout >"$job/verdict"`;
  return `job=$1
attempt=1
began=$(date +%s)
while :; do
  ${useSudo ? "sudo -n " : ""}${limit}sh "$job/in/launch" "$job" >>"$job/stdout" 2>>"$job/stderr"
  code=$?
  [ "$(cat "$job/verdict")" = retry ] && [ "$attempt" -lt ${MOST_ATTEMPTS} ] || break
  pause=$(cat "$job/in/pause")
  sleep "\${pause:-$attempt}"
  attempt=$((attempt + 1))
  for name in verdict message outputs; do : >"$job/$name"; done
done
${limit && overdue}
rm -rf "$job/in"
printf %s "$code" >"$job/exit.new" && mv "$job/exit.new" "$job/exit"
`;
}
