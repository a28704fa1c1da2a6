# Books one room in the fleet called phalanx: kubectl create -f deploy/allocation.yaml -o json
# The backend then creates the match on port 7778 of the PodIP in status.addresses, and sends the players to
# status.address, at the port in status.ports that is called game, or websocket for a browser.
# After the state UnAllocated, or a 503 from that server, it allocates again.
apiVersion: allocation.agones.dev/v1
kind: GameServerAllocation
spec:
  scheduling: Packed
  # Servers that already have matches come first. Neither selector may leave the draining label out.
  selectors:
    - gameServerState: Allocated
      matchLabels: { agones.dev/fleet: phalanx }
      matchExpressions: [{ key: agones.dev/sdk-draining, operator: DoesNotExist }]
      counters: { rooms: { minAvailable: 1 } }
    - gameServerState: Ready
      matchLabels: { agones.dev/fleet: phalanx }
      matchExpressions: [{ key: agones.dev/sdk-draining, operator: DoesNotExist }]
      counters: { rooms: { minAvailable: 1 } }
  counters:
    rooms: { action: Increment, amount: 1 }
