using System;
using System.Runtime.InteropServices;

namespace Phalanx {
    /// <summary>What a game plays with no server. Put it in Options.Local.</summary>
    public sealed class LocalBattle {
        internal delegate Native.Client Opener(ref Native.Options options);

        internal readonly Opener Open;

        LocalBattle(byte[] bytes, Opener open) {
            if (bytes == null) throw new ArgumentNullException(nameof(bytes));
            Open = open;
        }

        /// <summary>A new battle, from what `phalanx compile` wrote. A seed of 0 keeps the file's.</summary>
        public static LocalBattle Start(byte[] bytes, ulong seed = 0) => new LocalBattle(
            bytes, (ref Native.Options options) => Native.phx_open_local(ref options, bytes, bytes.Length, seed));

        /// <summary>Goes on from what Game.Save gave, in the same seat and not paused.</summary>
        public static LocalBattle Load(byte[] bytes) => new LocalBattle(
            bytes, (ref Native.Options options) => Native.phx_open_saved(ref options, bytes, bytes.Length));

        /// <summary>Plays any release's recording to a spectator.</summary>
        public static LocalBattle Play(byte[] bytes) => new LocalBattle(
            bytes, (ref Native.Options options) => Native.phx_open_recording(ref options, bytes, bytes.Length));
    }

    // These throw for a served match.
    public sealed partial class Game {
        public void SetPaused(bool isPaused) {
            Native.Checked(Native.phx_set_paused(client, Convert.ToInt32(isPaused)));
        }

        /// <summary>From 0.01 to 1000 times the rules' tick rate. A Poll runs 32 ticks at most.</summary>
        public void SetSpeed(double speed) => Native.Checked(Native.phx_set_speed(client, speed));

        /// <summary>The recording so far, which is the save. After Ended it is complete.</summary>
        public byte[] Save() {
            var bytes = new byte[Native.Checked(Native.phx_save(client, out IntPtr first))];
            Marshal.Copy(first, bytes, 0, bytes.Length);
            GC.KeepAlive(client);
            return bytes;
        }
    }

    internal static partial class Native {
        [DllImport(Library, CallingConvention = C)]
        public static extern Client phx_open_local(ref Options options, byte[] bytes, int count, ulong seed);
        [DllImport(Library, CallingConvention = C)]
        public static extern Client phx_open_saved(ref Options options, byte[] bytes, int count);
        [DllImport(Library, CallingConvention = C)]
        public static extern Client phx_open_recording(ref Options options, byte[] bytes, int count);
        [DllImport(Library, CallingConvention = C)]
        public static extern int phx_set_paused(Client client, int isPaused);
        [DllImport(Library, CallingConvention = C)]
        public static extern int phx_set_speed(Client client, double speed);
        [DllImport(Library, CallingConvention = C)]
        public static extern int phx_save(Client client, out IntPtr bytes);
    }
}
