#include <stdlib.h>

#include "list.h"

struct node *list_push(struct node *list, int value) {
    struct node *first = malloc(sizeof *first);
    *first = (struct node){value, list};
    return first;
}

struct node *list_remove(struct node *list, int value) {
    struct node **link = &list;
    while (*link && (*link)->value != value) link = &(*link)->next;
    if (*link) {
        struct node *removed = *link;
        *link = removed->next;
        free(removed);
    }
    return list;
}

void list_free(struct node *list) {
    while (list) list = list_remove(list, list->value);
}
