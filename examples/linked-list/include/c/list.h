#ifndef LIST_H
#define LIST_H

struct node {
    int value;
    struct node *next;
};

/* These two return the list's first node. The empty list is NULL. */
struct node *list_push(struct node *list, int value);
struct node *list_remove(struct node *list, int value); /* the first node with this value, if there is one */

void list_free(struct node *list);

#endif
