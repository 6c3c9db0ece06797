#include "model/tensor/Checksum.h"

#include "model/core/Lazy.h"

namespace tensorscope {

ChecksumCheck untilPassed(ChecksumCheck check)
{
    const auto passed = std::make_shared<Lazy<bool>>([check = std::move(check)](const Task& task) {
        check(task);
        return true;
    });
    return [passed](const Task& task) { passed->get(task); };
}

} // namespace tensorscope
