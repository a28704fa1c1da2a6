# "plain" for a StatefulSet, or "agones" for a Fleet. docs/operating.md compares them.
mode: plain

image:
  # Build deploy/Dockerfile, and push it where the cluster can pull it.
  repository: phalanx
  # The chart's appVersion if empty.
  tag: ""
  pullPolicy: IfNotPresent
  pullSecrets: []

# Name a Secret with the keys "secret" and "admin-token", or give both values. The first join secret signs.
secrets:
  existing: ""
  join: []
  adminToken: ""

# A Secret of type kubernetes.io/tls, for game connections and, unless `admin` says otherwise, the admin port.
# The server takes up a renewed certificate by itself.
tlsSecret: ""

# Port 7779, for game clients in browsers. A page that is served over HTTPS needs tlsSecret, or a proxy that ends TLS.
# `settings` may have ws_origins and ws_proxies, each with commas between its values.
websocket: true

# The admin port carries tokens, so it needs tlsSecret or one of these.
admin:
  # A Secret of that type for this port alone.
  tlsSecret: ""
  # Plain HTTP, for a cluster in which a mesh or the network encrypts the traffic between pods.
  plain: false

# A volume with a folder for each pack, such as {persistentVolumeClaim: {claimName: packs}}. If empty, those that ship.
packs: {}

# Settings of `phalanx serve`, by their keys in docs/server.md.
settings:
  keep_days: 14
  keep_bytes: 15GB
  keep_results_days: 30

# Further variables, as in a container's spec. Pass secrets this way, since `settings` are in plain view:
# env: [{name: NAME, valueFrom: {secretKeyRef: {name: my-secret, key: my-key}}}]
env: []
# Every key of a Secret as a variable: envFrom: [{secretRef: {name: my-secret}}]
envFrom: []

# How long running matches may go on after SIGTERM, before they are suspended.
graceSeconds: 25

# The server has one match thread for each core of the limit.
resources:
  requests: { cpu: "2", memory: 1Gi }
  limits: { cpu: "2", memory: 1Gi }

nodeSelector: {}
tolerations: []

storage:
  size: 20Gi
  className: ""

# For the Prometheus operator.
podMonitor: false
# Its tlsConfig, which it needs unless admin.plain is set. It scrapes pods by address, so give the certificate's name:
# {serverName: phalanx.example, ca: {secret: {name: phalanx-tls, key: ca.crt}}}
podMonitorTls: {}

plain:
  replicas: 2
  maxUnavailable: 1
  # Of the Service that each pod has for its players.
  serviceType: LoadBalancer

agones:
  # Matches in one process.
  rooms: 300
  # The autoscaler keeps this many rooms on servers that have no match, and never fewer than two such servers.
  freeRooms: 600
  # The bounds of the fleet's size. Old and new servers run side by side during an update, so allow twice the
  # rooms of your peak, and freeRooms. This is for a peak of 3,000 matches.
  minRooms: 600
  maxRooms: 6600
  # How long an old server goes on taking matches during an update. It must cover the start of a new pod, with its
  # image and, if the cluster must add one, its node.
  handoverSeconds: 180
  # "OnUpgrade" lets a node be drained, and other servers take its matches over. "Always" also lets the cluster's
  # autoscaler do that to save a node. "Never" blocks both.
  eviction: OnUpgrade
  # A ReadWriteMany claim whose file system honours flock. If empty, one is made from `storage`.
  existingClaim: ""
