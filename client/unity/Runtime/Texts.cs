using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;
using System.Text;

namespace Phalanx {
    /// <summary>Remembers the texts that cross to and from the library, since the same few names and verdicts come
    /// up frame after frame.</summary>
    internal sealed class Texts {
        // It starts afresh at this size, so that ever new texts cannot make it grow without end.
        const int MostBytes = 1 << 20, BytesPerEntry = 64;
        [ThreadStatic]
        static Texts ofThisThread;

        readonly Dictionary<string, byte[]> encoded = new Dictionary<string, byte[]>();
        readonly Dictionary<ArraySegment<byte>, string> decoded =
            new Dictionary<ArraySegment<byte>, string>(new SameBytes());
        byte[] scratch = new byte[256];
        long size;

        static Texts Known {
            get {
                if (ofThisThread == null || ofThisThread.size > MostBytes) ofThisThread = new Texts();
                return ofThisThread;
            }
        }

        /// <summary>UTF-8 with a final zero, which nobody may write to.</summary>
        public static byte[] Encode(string text) {
            if (text == null) return null;
            Texts known = Known;
            if (known.encoded.TryGetValue(text, out byte[] bytes)) return bytes;
            known.size += BytesPerEntry + text.Length;
            return known.encoded[text] = Native.ToUtf8(text);
        }

        public static string Decode(IntPtr address) {
            if (address == IntPtr.Zero) return null;
            Texts known = Known;
            int length = 0;
            while (Marshal.ReadByte(address, length) != 0) length++;
            if (known.scratch.Length < length) known.scratch = new byte[length];
            Marshal.Copy(address, known.scratch, 0, length);
            if (known.decoded.TryGetValue(new ArraySegment<byte>(known.scratch, 0, length), out string text))
                return text;
            var bytes = new byte[length];
            Array.Copy(known.scratch, bytes, length);
            known.size += BytesPerEntry + length;
            return known.decoded[new ArraySegment<byte>(bytes)] = Encoding.UTF8.GetString(bytes);
        }

        /// <summary>Every key begins at the start of its array.</summary>
        sealed class SameBytes : IEqualityComparer<ArraySegment<byte>> {
            public bool Equals(ArraySegment<byte> a, ArraySegment<byte> b) {
                if (a.Count != b.Count) return false;
                for (int i = 0; i < a.Count; i++) {
                    if (a.Array[i] != b.Array[i]) return false;
                }
                return true;
            }

            public int GetHashCode(ArraySegment<byte> bytes) {
                int hash = 0;
                for (int i = 0; i < bytes.Count; i++) hash = unchecked(31 * hash + bytes.Array[i]);
                return hash;
            }
        }
    }
}
