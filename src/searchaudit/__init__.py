"""searchaudit"""
