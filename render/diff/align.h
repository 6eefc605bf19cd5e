/* Aligning two sequences. An alignment gives each item of the first its partner in the second, or
 * -1, and partners rise. */
#pragma once

#include "ir/core/list.h"

typedef LS_LIST(guint64) LsKeys;

/* Pairs equal keys: as many as possible if the sequences are short, else round the keys that each
 * has once. The work is bounded; past the bound, stretches stay unpaired. */
int *ls_align_keys(LsArena *arena, LsKeys a, LsKeys b);

/* The alignment of greatest weight within @partners, which may cross. Its @n items lie in
 * [-1, @limit). @weights may be NULL for all 1. */
int *ls_align_pairs(LsArena *arena, const int *partners, const int *weights, int n, int limit);

/* @n times -1. */
int *ls_no_partners(LsArena *arena, int n);

static inline guint64 ls_mix(guint64 hash, guint64 more) {
  guint64 mixed = (hash * 31 + more + 1) * G_GUINT64_CONSTANT(0x9E3779B97F4A7C15);
  return mixed ^ (mixed >> 29);
}

guint64 ls_hash_bytes(const char *text, gsize length);

/* 0 for NULL. */
guint64 ls_hash_text(const char *text);
