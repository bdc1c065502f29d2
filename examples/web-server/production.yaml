# hearth deploy web template.yaml -e production.yaml
parameters:
  flavor: m1.large
  greeting: Welcome
