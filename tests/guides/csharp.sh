# shellcheck shell=bash
# Builds and runs C# programs with the binding: under Mono or, with CSHARP_RUNTIME=dotnet, under .NET.
# shellcheck disable=SC2034,SC2154

# compile_csharp SOURCE... sets $csharp to the command that runs the program.
compile_csharp() {
  if [[ ${CSHARP_RUNTIME:-mono} == mono ]]; then
    mcs -nologo -codepage:utf8 -langversion:7 -warn:4 -warnaserror -out:game.exe "$root"/client/unity/Runtime/*.cs "$@"
    csharp=(env "LD_LIBRARY_PATH=$build/lib" mono game.exe)
    return
  fi
  # The build needs no package, and these keep the SDK off the network and out of the home folder.
  export DOTNET_CLI_HOME=$PWD DOTNET_CLI_TELEMETRY_OPTOUT=1 DOTNET_NOLOGO=1 DOTNET_GENERATE_ASPNET_CERTIFICATE=false \
    DOTNET_CLI_WORKLOAD_UPDATE_NOTIFY_DISABLE=true DOTNET_SKIP_WORKLOAD_INTEGRITY_CHECK=true \
    DOTNET_ADD_GLOBAL_TOOLS_TO_PATH=false DOTNET_EnableDiagnostics=0
  # This is the way that the guide gives: the sample's project, with the library beside the program.
  cp -r "$root/client/unity" .
  rm unity/Samples~/Console/*.cs
  cp "$@" unity/Samples~/Console
  # The compiler runs too briefly to gain from being optimized as it runs.
  DOTNET_TieredPGO=0 DOTNET_TC_CallCountThreshold=10000 \
    dotnet build unity/Samples~/Console --output program --configuration Release --source "$PWD/unity" \
    -p:NuGetAudit=false --disable-build-servers -warnaserror --verbosity quiet
  cp "$build/lib/libphalanx.so" program
  csharp=(dotnet program/game.dll)
}
