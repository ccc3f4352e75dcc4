"""Questions other than which class: did this author write it, and where does the hand change?"""
