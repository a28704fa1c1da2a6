apiVersion: v2
name: phalanx
description: An authoritative lockstep battle server, as a StatefulSet or as an Agones fleet
type: application
version: 0.2.0
appVersion: "0.2.0"
