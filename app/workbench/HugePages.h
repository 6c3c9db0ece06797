#pragma once

namespace tensorscope {

/// The process may use huge pages while one of these lives, and no longer when the last has gone.
/// They make loading quicker. But the kernel keeps rounding partly freed ranges up to huge pages again, so a
/// window that stays open with them grows, minute by minute, towards the most that it ever used.
class HugePages {
public:
    HugePages();
    ~HugePages();
    HugePages(const HugePages&) = delete;
    HugePages& operator=(const HugePages&) = delete;
};

} // namespace tensorscope
