using System;
using System.Collections.Generic;

namespace Phalanx {
    /// <summary>Reads the library's lists. Each of its calls fills the room that it is given, and says how many items
    /// there are in all.</summary>
    internal static class Lists<T> {
        [ThreadStatic]
        static T[] scratch;

        /// <summary>Gives the count, and replaces the array only if it is too short. The call is handed all that it
        /// needs, since a lambda that captured it would be garbage.</summary>
        public static int Fill<TOwner, TKey>(ref T[] items, TOwner owner, TKey key, Func<TOwner, TKey, T[], int> call) {
            int count;
            while ((count = Native.Checked(call(owner, key, items))) > items.Length) items = new T[2 * count];
            return count;
        }

        /// <summary>Replaces what is in the list, or makes one if that is null.</summary>
        public static List<T> Read<TOwner, TKey>(
            List<T> into, TOwner owner, TKey key, Func<TOwner, TKey, T[], int> call) {
            // A game that has made its list long enough pays for that once.
            int room = into?.Capacity ?? 0;
            if (scratch == null || scratch.Length < room) scratch = new T[room];
            int count = Fill(ref scratch, owner, key, call);
            into = into ?? new List<T>(count);
            into.Clear();
            for (int i = 0; i < count; i++) into.Add(scratch[i]);
            return into;
        }
    }
}
