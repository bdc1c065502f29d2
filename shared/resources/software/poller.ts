// This text is in the user data, and so in the part spec, of every server that polls. It counts against 16 KiB.

/** cloud-init runs what is in this folder at every boot, so a resumed server polls again. */
export const POLLER_PATH = "/var/lib/cloud/scripts/per-boot/hearth-deployments";

/**
 * Runs a server's deployments where Heat's own tools are absent. cloud-init is written in Python, so there is one.
 * HEARTH_ROOT moves every path, and `--foreground` keeps it from detaching.
 */
export const POLLER = String.raw`#!/bin/sh
if [ "$1" != --foreground ]; then
  (cloud-init status --wait; exec sh "$0" --foreground 2>/dev/console) </dev/null >/dev/null 2>&1 &
  exit
fi
exec "$(command -v python3 || echo /usr/libexec/platform-python)" - <<'END'
import json, os, shutil, subprocess, sys, time
from urllib.request import Request, urlopen
lib = os.environ.get('HEARTH_ROOT', '') + '/var/lib/'
home = lib + 'heat-config/hearth/'

def say(*words):
    try: os.write(2, ('hearth: %s\n' % ' '.join(map(str, words))).encode())
    except OSError: pass

def read(path, most=None):
    with open(path, 'rb') as file:
        if most: file.seek(max(0, os.path.getsize(path) - most))
        return file.read().decode('utf-8', 'replace')

def write(path, text):
    with open(os.open(path + '~', os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o700), 'wb') as file:
        file.write(text.encode())
        file.flush()
        os.fsync(file.fileno())
    os.rename(path + '~', path)

def failure(why):
    return {'deploy_status_code': 1, 'deploy_stdout': '', 'deploy_stderr': why}

def run(job, inputs, path):
    group, script = job['group'], job['config']
    if group == 'component':
        group, script = next((c['tool'], c['config']) for c in script['configs'] if inputs['deploy_action'] in c['actions'])
    if group != 'script':
        return failure('This server lacks os-collect-config, so it can run the group "script" but not "%s".' % group)
    env = dict(os.environb)
    env.setdefault(b'HOME', os.path.expanduser(b'~'))
    for name, value in dict(inputs, heat_outputs_path=path + '.out').items():
        text = '' if value is None else json.dumps(value) if isinstance(value, (dict, list)) else str(value)
        env[name.encode()] = text.encode()
    write(path, script)
    with open(path + '.stdout', 'wb') as out, open(path + '.stderr', 'wb') as err:
        command = [path] if script.startswith('#!') else ['/bin/sh', path]
        code = subprocess.call(command, env=env, cwd=home, stdin=subprocess.DEVNULL, stdout=out, stderr=err)
    files = {o['name']: path + '.out.' + o['name'] for o in job['outputs']}
    result = {name: read(file) for name, file in files.items() if os.path.exists(file)}
    return dict(result, deploy_status_code=code, deploy_stdout=read(path + '.stdout', 16384), deploy_stderr=read(path + '.stderr', 16384))

def deploy(job):
    path, inputs = home + job['id'], {i['name']: i['value'] for i in job['inputs']}
    if os.path.exists(path + '.sent'): return False
    if not os.path.exists(path + '.result'):
        write(path + '.result', json.dumps(failure('The server restarted while the script was running.')))
        try: result = run(job, inputs, path)
        except Exception as error: result = failure('The script could not be started. Check its #! line and inputs: %r' % error)
        write(path + '.result', json.dumps(result))
        say(job['name'], inputs['deploy_action'], 'ended with', result['deploy_status_code'], 'see', path + '.result')
    if 'deploy_signal_id' in inputs:
        try:
            body = read(path + '.result').encode()
            urlopen(Request(inputs['deploy_signal_id'], body, {'Content-Type': 'application/json'}), timeout=30).close()
        except Exception as error:
            say('cannot signal', job['name'], error)
            if getattr(error, 'code', 0) not in (400, 413): return False
            write(path + '.result', json.dumps(failure('The result was refused (%s). Are its outputs too large?' % error)))
            return False
    os.rename(path + '.result', path + '.sent')
    return True

os.makedirs(home, 0o700, exist_ok=True)
url = json.loads(read(lib + 'heat-cfntools/cfn-init-data'))['os-collect-config']['request']['metadata_url']
if os.path.exists(lib + 'cloud/data/instance-id'): url += '?instance=' + read(lib + 'cloud/data/instance-id').strip()
pause = 0.25
while not shutil.which('os-collect-config'):
    try:
        with urlopen(url, timeout=30) as reply: jobs = json.loads(reply.read().decode())['deployments']
        if any([deploy(job) for job in jobs]): pause = 0.25
    except Exception as error: say('cannot fetch deployments:', error)
    time.sleep(pause)
    pause = min(30, pause * 1.5)
say('leaving deployments to os-collect-config')
END
`;
