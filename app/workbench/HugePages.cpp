#include "app/workbench/HugePages.h"

#include <sys/prctl.h>

#include <mutex>

namespace tensorscope {
namespace {

void countHugePageUsers(int change)
{
    static std::mutex mutex;
    static int users = 0;
    const std::scoped_lock lock(mutex);
    users += change;
    ::prctl(PR_SET_THP_DISABLE, users == 0 ? 1UL : 0UL, 0UL, 0UL, 0UL);
}

} // namespace

HugePages::HugePages()
{
    countHugePageUsers(1);
}

HugePages::~HugePages()
{
    countHugePageUsers(-1);
}

} // namespace tensorscope
