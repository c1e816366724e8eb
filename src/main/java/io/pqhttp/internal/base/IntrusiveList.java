package io.pqhttp.internal.base;

import org.jspecify.annotations.Nullable;

/**
 * A linked list whose links are in its items, so that no operation allocates, and none can fail when the heap is full.
 * An item is in at most one list at a time. Its user guards it.
 */
public final class IntrusiveList<T extends IntrusiveList.Node<T>> {
    /** What an item extends. */
    public abstract static class Node<T extends Node<T>> {
        @Nullable
        IntrusiveList<T> list;

        @Nullable
        T previous;

        @Nullable
        T next;
    }

    private @Nullable T first;
    private @Nullable T last;
    private int size;

    public int size() {
        return size;
    }

    public boolean isEmpty() {
        return size == 0;
    }

    public boolean contains(T item) {
        return item.list == this;
    }

    public @Nullable T first() {
        return first;
    }

    public @Nullable T after(T item) {
        return item.next;
    }

    public void addFirst(T item) {
        item.list = this;
        link(item, first);
        link(null, item);
        size++;
    }

    public void addLast(T item) {
        item.list = this;
        link(last, item);
        link(item, null);
        size++;
    }

    /** Returns whether it was in this list. */
    public boolean remove(T item) {
        if (!contains(item)) {
            return false;
        }
        link(item.previous, item.next);
        item.list = null;
        item.previous = null;
        item.next = null;
        size--;
        return true;
    }

    public @Nullable T poll() {
        T item = first;
        if (item != null) {
            remove(item);
        }
        return item;
    }

    /** Null stands for the end of the list. */
    private void link(@Nullable T before, @Nullable T after) {
        if (before == null) {
            first = after;
        } else {
            before.next = after;
        }
        if (after == null) {
            last = before;
        } else {
            after.previous = before;
        }
    }
}
