apiVersion: v2
name: phalanx
description: An authoritative lockstep battle server, as a StatefulSet or as an Agones fleet
type: application
version: 0.1.0
appVersion: "0.1.0"
