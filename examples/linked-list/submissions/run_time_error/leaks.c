#include <stdlib.h>

#include "list.h"

struct node *list_push(struct node *list, int value) {
    struct node *first = malloc(sizeof *first);
    first->value = value;
    first->next = list;
    return first;
}

struct node *list_remove(struct node *list, int value) {
    if (!list) return NULL;
    if (list->value == value) return list->next; /* without freeing it */
    list->next = list_remove(list->next, value);
    return list;
}

void list_free(struct node *list) {
    if (list) list_free(list->next);
    free(list);
}
