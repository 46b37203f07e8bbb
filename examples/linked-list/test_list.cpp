#include <gtest/gtest.h>

#include <vector>

extern "C" {
#include "list.h"
}

class List : public testing::Test {
  protected:
    node *list = list_push(list_push(list_push(nullptr, 3), 2), 1);

    ~List() override { list_free(list); }

    std::vector<int> values() {
        std::vector<int> found;
        for (node *each = list; each; each = each->next) found.push_back(each->value);
        return found;
    }
};

TEST_F(List, HasTheLatestValueFirst) { EXPECT_EQ(values(), std::vector({1, 2, 3})); }

TEST_F(List, RemovesFromTheFront) {
    list = list_remove(list, 1);
    EXPECT_EQ(values(), std::vector({2, 3}));
}

TEST_F(List, RemovesFromTheMiddle) {
    list = list_remove(list, 2);
    EXPECT_EQ(values(), std::vector({1, 3}));
}

TEST_F(List, StaysTheSameWithoutTheValue) {
    list = list_remove(list, 9);
    EXPECT_EQ(values(), std::vector({1, 2, 3}));
}
