using System;
using System.Runtime.InteropServices;

namespace Phalanx {
    /// <summary>Copies structs out of the library's memory. Marshal.PtrToStructure would box each one, and pointers
    /// would need every project to allow unsafe code.</summary>
    internal static class Structs<T>
        where T : struct {
        static readonly int size = Marshal.SizeOf<T>();
        [ThreadStatic]
        static T[] one;
        [ThreadStatic]
        static byte[] bytes;

        public static T Read(IntPtr address) {
            if (address == IntPtr.Zero) throw Native.LastError();
            if (one == null) {
                bytes = new byte[size];
                one = new T[1];
            }
            Copy(address, bytes, one);
            return one[0];
        }

        public static T[] ReadArray(IntPtr first, int count) {
            var items = new T[count];
            if (count > 0) Copy(first, new byte[count * size], items);
            return items;
        }

        static void Copy(IntPtr from, byte[] through, T[] to) {
            Marshal.Copy(from, through, 0, through.Length);
            GCHandle pinned = GCHandle.Alloc(to, GCHandleType.Pinned);
            Marshal.Copy(through, 0, pinned.AddrOfPinnedObject(), through.Length);
            pinned.Free();
        }
    }
}
