#include <gtest/gtest.h>

extern "C" {
#include "list.h"
}

TEST(Sample, PushesOntoTheEmptyList) {
    node *list = list_push(nullptr, 7);
    EXPECT_EQ(list->value, 7);
    list_free(list);
}
